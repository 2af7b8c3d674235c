from natproof.testing import assert_grounded

assert_grounded("Rex is a dog.", ["Rex is a poodle."], prover="symbolic")

import natproof
import pandas

frame = pandas.DataFrame(
    {"answer": ["Rex is a dog.", "Rex is a cat."], "contexts": [["Rex is a poodle."]] * 2}
)
checked = natproof.Engine("symbolic").verify_many(frame)
frame["score"] = [None if isinstance(each, natproof.Failure) else each.score for each in checked]
