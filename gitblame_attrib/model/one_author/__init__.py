"""The model cut down to one known author, in a form that scores with NumPy alone.

Work is not compared between candidates here, but with other people's work against that one author.
"""
