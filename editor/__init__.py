"""The studio: a window on trees and on the matches that they play."""
