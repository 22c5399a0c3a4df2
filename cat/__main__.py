from cat.cli.main import main

main()
