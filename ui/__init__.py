"""What the pages share: shell, controls, diagrams and charts."""
