"""What a C or C++ program does when it is built and run. Nothing else runs users' code."""
