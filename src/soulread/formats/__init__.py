"""Readers and writers of users' files: policies, match logs and hand histories."""
