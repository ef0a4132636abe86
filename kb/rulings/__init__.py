"""What is shown with a stored ruling: its edition status, errata, labels and diffs."""
