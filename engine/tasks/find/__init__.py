"""Do models tie a construction's words together more than others like them?"""
