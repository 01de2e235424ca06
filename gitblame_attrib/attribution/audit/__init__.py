"""Does this change look like the person whose name is on it?"""
