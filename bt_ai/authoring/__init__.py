"""The editing operations on trees and scenarios. The studio calls them, and they need no Qt."""
