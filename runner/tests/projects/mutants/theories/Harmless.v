Require Import Lia Generated.Double.
