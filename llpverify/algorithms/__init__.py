"""Plain functions on arrays, one file an algorithm. They never import ``theory``."""
