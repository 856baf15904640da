"""Editing trees and scenarios, without a window."""
