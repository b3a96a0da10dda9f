"""The half of the helper that knows pytest."""
