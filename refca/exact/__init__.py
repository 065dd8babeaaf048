"""The exact back-end: the eigenproblem of S*, in integers and in balls that prove each digit."""
