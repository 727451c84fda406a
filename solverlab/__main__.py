from solverlab._cli.app import main

main()
