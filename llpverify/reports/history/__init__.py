"""What ``llpverify history`` prints and writes."""
