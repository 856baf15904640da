"""The shipped trees and scenarios."""
