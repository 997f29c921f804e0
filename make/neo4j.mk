# Neo4j 5.26 from Maven, for the tests that run every template over Bolt. It needs Java 17 or 21, and Maven.
NEO4J := .tools/neo4j

.PHONY: neo4j

neo4j: $(NEO4J)/Launcher.class

$(NEO4J)/Launcher.class: tests/neo4j_server/pom.xml tests/neo4j_server/Launcher.java
	mvn --quiet --batch-mode --file $< dependency:copy-dependencies -DoutputDirectory=$(abspath $(NEO4J))
	javac -proc:none -classpath '$(NEO4J)/*' -d $(NEO4J) tests/neo4j_server/Launcher.java

test-engines: neo4j
