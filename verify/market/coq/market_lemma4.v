(** market.lemma4: A joint market at $\alpha = 1/2$ has the same utilities as a market with
    symmetric losses and no transaction cost. *)

From Gamecert Require Import MarketLemmas.

Definition symmetrised (m : market) : market :=
  {| buyers := buyers m; orders := orders m; alpha := 0; gain := gain m;
     loss i j a b := (loss m i j a b + loss m j i b a) / 2 |}.

Definition statement : Prop :=
  forall m, alpha m = 1 / 2 ->
    symmetric (symmetrised m) /\
    forall i s, utility (symmetrised m) i s = utility m i s /\
                transaction_cost (symmetrised m) i s = 0.

Theorem proved : statement.
Proof.
  intros m half. split; [intros i j a b; cbn; lra|]. intros i s.
  split; [|unfold transaction_cost, transfer; cbn; ring].
  rewrite !utility_is, half. cbn [alpha gain symmetrised].
  replace (suffered (symmetrised m) i s) with (/ 2 * (created m i s + suffered m i s)); [lra|].
  unfold created, suffered, others. rewrite <- sum_add, <- sum_scale. apply sum_ext.
  intros j _. cbn. destruct (j =? i); lra.
Qed.
