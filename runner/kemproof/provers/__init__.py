"""One adapter for each prover."""

from kemproof.provers.base import Prover
from kemproof.provers.coq import Coq
from kemproof.provers.easycrypt import EasyCrypt
from kemproof.provers.proverif import ProVerif
from kemproof.provers.tamarin import Tamarin

PROVERS: dict[str, Prover] = {
    prover.name: prover for prover in (Tamarin(), ProVerif(), Coq(), EasyCrypt())
}
