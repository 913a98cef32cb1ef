from avtts.cli import main

main()
