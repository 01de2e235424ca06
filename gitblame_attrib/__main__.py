from gitblame_attrib.cli.main import main

main()
