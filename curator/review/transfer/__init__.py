"""The ways in from and out to other tools, repositories and teammates."""
