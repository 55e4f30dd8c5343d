//! A flight simulator in which everything that flies, draws or talks is a plugin.
