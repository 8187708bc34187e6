"""Fitting Textual to a program that stays open all day."""
