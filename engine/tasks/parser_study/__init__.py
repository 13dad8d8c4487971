"""Does a parser learn UD better than each alternative?"""
