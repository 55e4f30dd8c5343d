//! Terrain, airfields and scenarios: generated, imported, queried.
