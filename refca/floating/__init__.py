"""The float back-end: the singular value decomposition of the standardized residuals."""
