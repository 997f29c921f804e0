from datanexus.cli import main

main()
