"""What both tabs stand on: the main window, theme, jobs, prompts and wizard frame."""
