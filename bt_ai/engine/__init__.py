"""The two engines that tick a plan."""
