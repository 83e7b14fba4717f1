"""Is the statement true?"""
