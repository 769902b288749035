"""Random terms and formulas in x and y."""

LEAVES = ["x", "y", "x", "y", "0", "1", "2", "-1", "1/2", "-2/3"]
EVERY_OPERATOR = ["+", "-", "*", "+", "-", "*", "/", "^", "if", "sqrt", "floor", "ln", "exp"]


def term(random, depth, operators):
    if depth <= 0 or random.random() < 0.25:
        return random.choice(LEAVES)
    operator = random.choice(operators)
    a, b = (term(random, depth - 1, operators) for _ in range(2))
    if operator == "^":
        return "^", a, random.choice("0223")
    if operator == "if":
        return "if", formula(random, depth - 1, operators), a, b
    return (operator, a, b) if operator in "+-*/" else (operator, a)


def formula(random, depth, operators):
    if depth <= 1 or random.random() < 0.6:
        sides = (term(random, depth, operators) for _ in range(2))
        return random.choice(["<", "<=", "<=", "="]), *sides
    connective = random.choice(["and", "or", "not"])
    count = 1 if connective == "not" else 2
    return connective, *(formula(random, depth - 1, operators) for _ in range(count))
