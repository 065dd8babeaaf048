"""Figures from a book, a student's paper or a program's output, each judged to its last digit."""
