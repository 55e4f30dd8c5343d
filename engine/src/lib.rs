//! The deterministic world: plugins, values, commands, ticks and the journal.
