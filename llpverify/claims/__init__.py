"""The catalogue: a package a question, a module a topic, and its top-level claims."""
