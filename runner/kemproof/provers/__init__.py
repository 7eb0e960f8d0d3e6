"""One adapter for each prover. To add one, write a subclass of Prover and list it here."""

from kemproof.engine.prover import Prover
from kemproof.provers.coq import Coq
from kemproof.provers.easycrypt import EasyCrypt
from kemproof.provers.proverif import ProVerif
from kemproof.provers.tamarin import Tamarin

PROVERS: dict[str, Prover] = {
    prover.name: prover for prover in (Tamarin(), ProVerif(), Coq(), EasyCrypt())
}
