"""What ``llpverify compare`` shows and writes."""
