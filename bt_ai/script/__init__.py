"""The script language of Script nodes and of pre- and post-conditions."""
