"""Does an implementation do what the paper says?"""
