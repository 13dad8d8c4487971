"""Which annotation scheme a parser learns better, and what each rule does to a model's margin."""
