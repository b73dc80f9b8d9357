"""The work behind the commands: each joins the solver to files, cameras or the window, and prints nothing."""
