"""Random cases from every family of the suite, and a small one for each cause of failure."""
