"""What the paper and the field compare with."""
