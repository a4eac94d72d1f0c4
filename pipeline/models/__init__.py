"""The optional models: the `store` says which and where, `fetching` puts them there, and `loading` runs them."""
