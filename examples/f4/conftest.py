pytest_plugins = ["goldgate.results.plugin"]
