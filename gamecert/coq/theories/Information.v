(** The Kullback–Leibler divergence of finite laws: Pinsker's inequality and the chain rule.

    A second law is given by its positive density r with respect to the first. *)

From Gamecert Require Import Analysis.
From Gamecert Require Export FiniteLaws.

Definition tilt {A} (D : law A) (r : A -> R) : law A := fun f => D (fun x => r x * f x).

(** KL(D ‖ tilt D r) *)
Definition divergence {A} (D : law A) (r : A -> R) : R := D (fun x => - ln (r x)).

(** With the range [0, 1] and the indicator of an event, it says that TV² ≤ KL/2. *)
Theorem pinsker {A} (possible : A -> Prop) D r f a b : finite_law possible D -> D r = 1 -> a < b ->
  (forall x, possible x -> 0 < r x /\ a <= f x <= b) ->
  (tilt D r f - D f) ^ 2 <= (b - a) ^ 2 * divergence D r / 2.
Proof.
  intros H one width range. set (d := tilt D r f - D f).
  pose (k := d / (b - a) ^ 2). pose (top := (k * (b - a)) ^ 2).
  assert (bound : D (fun x => 4 * k * (r x * f x - f x) - (2 * k * (a + b) + 1) * (r x - 1)
                              - top / 3 * (4 * r x + 2)) <= divergence D r).
  { apply (law_le H). intros x [R F]%range. assert (L := ln_upper _ R).
    pose (y := k * (2 * f x - a - b)).
    assert (y ^ 2 <= top).
    { unfold y, top. rewrite !Rpow_mult_distr. apply Rmult_le_compat_l; [apply pow2_ge_0 | nra]. }
    assert (2 * y * (r x - 1) - y ^ 2 / 3 * (4 * r x + 2) <= r x - 1 - ln (r x)).
    { apply Rmult_le_reg_l with (4 * r x + 2); [lra|].
      generalize (pow2_ge_0 (y * (4 * r x + 2) - 3 * (r x - 1))). lra. }
    assert (y ^ 2 * (4 * r x + 2) <= top * (4 * r x + 2)) by nra. unfold y in *. lra. }
  revert bound. linear H. change (D (fun x => r x)) with (D r). rewrite one.
  change (D (fun x => r x * f x) - _) with d.
  replace d with (k * (b - a) ^ 2) by (unfold k; field; lra). unfold top.
  intros bound. apply (Rmult_le_compat_l _ _ _ (pow2_ge_0 (b - a))) in bound. lra.
Qed.

Section Process.
  Context {Z : Type}.
  Implicit Types (K : list Z -> law Z) (r : list Z -> Z -> R).

  (** n signals, oldest first. After the signals h, the next has the law K h. *)
  Fixpoint process K (n : nat) : law (list Z) := fun f =>
    match n with
    | O => f []
    | S n => K [] (fun z => process (fun h => K (z :: h)) n (fun h => f (z :: h)))
    end.

  (** The sum of g over what had been seen before each signal. *)
  Definition along (g : list Z -> R) (h : list Z) : R := sum (length h) (fun t => g (firstn t h)).

  Fixpoint likelihood_ratio r (h : list Z) : R :=
    match h with [] => 1 | z :: h => r [] z * likelihood_ratio (fun h => r (z :: h)) h end.

  Lemma along_first g z h : along g (z :: h) = g [] + along (fun h => g (z :: h)) h.
  Proof. apply sum_first. Qed.

  Lemma ratio_positive h : forall r, (forall h z, 0 < r h z) -> 0 < likelihood_ratio r h.
  Proof. induction h; intros r H; cbn; [lra | auto using Rmult_lt_0_compat]. Qed.

  Definition is_kernel K := forall h, finite_law (fun _ => True) (K h).

  Lemma finite_process n : forall K, is_kernel K ->
    finite_law (fun h => length h = n) (process K n).
  Proof.
    induction n; intros K H; [now apply finite_sure|].
    apply (finite_bind (H []) _ (fun z f => process (fun h => K (z :: h)) n (fun h => f (z :: h)))).
    intros z _. apply (finite_map (IHn _ (fun h => H (z :: h)))). now intros h <-.
  Qed.

  Lemma process_tilt n : forall K r f, is_kernel K ->
    process (fun h => tilt (K h) (r h)) n f = tilt (process K n) (likelihood_ratio r) f.
  Proof.
    induction n; intros K r f H; [unfold tilt; cbn; ring|]. cbn. unfold tilt at 1.
    apply (law_eq (K [])). intros z.
    rewrite (IHn (fun h => K (z :: h)) (fun h => r (z :: h))) by (intros h; apply H). unfold tilt.
    rewrite <- (law_scale (finite_process n _ (fun h => H (z :: h)))). apply law_eq. intros. cbn.
    ring.
  Qed.

  Theorem chain_rule n : forall K r, is_kernel K -> (forall h z, 0 < r h z) ->
    divergence (process K n) (likelihood_ratio r) =
    process K n (along (fun h => divergence (K h) (r h))).
  Proof.
    induction n; intros K r H R; [unfold divergence; cbn; rewrite ln_1; ring|].
    pose (rest z := process (fun h => K (z :: h)) n
                            (along (fun h => divergence (K (z :: h)) (r (z :: h))))).
    transitivity (K [] (fun z => - ln (r [] z) + rest z)).
    - apply (law_eq (K [])). intros z. assert (F := finite_process n _ (fun h => H (z :: h))).
      unfold rest. rewrite <- (IHn (fun h => K (z :: h)) (fun h => r (z :: h))); [|intros h|]; auto.
      unfold divergence. rewrite <- (law_const F (- ln (r [] z))), <- (law_add F). apply law_eq.
      intros h. cbn. rewrite ln_mult by auto using ratio_positive. ring.
    - rewrite (law_add (H [])), <- (law_const (H []) (K [] (fun z => - _))), <- (law_add (H [])).
      apply (law_eq (K [])). intros z. assert (F := finite_process n _ (fun h => H (z :: h))).
      erewrite (law_eq (process _ n)) by (intros; apply along_first). now linear F.
  Qed.

  (** What any bounded function of the signals can tell of a change of measure. *)
  Corollary change_of_measure n K K' r f a b : is_kernel K -> is_kernel K' ->
    (forall h z, 0 < r h z) -> (forall h g, K' h g = tilt (K h) (r h) g) -> a < b ->
    (forall h, length h = n -> a <= f h <= b) ->
    (process K' n f - process K n f) ^ 2 <=
    (b - a) ^ 2 * process K n (along (fun h => divergence (K h) (r h))) / 2.
  Proof.
    intros H H' R density width range. rewrite <- chain_rule by trivial.
    assert (E : forall g, process K' n g = tilt (process K n) (likelihood_ratio r) g).
    { intros g. rewrite <- process_tilt by trivial. f_equal. extensionality h. now extensionality k.
      }
    rewrite E. apply (pinsker _ _ _ _ _ _ (finite_process n K H)); auto using ratio_positive.
    rewrite <- (law_const (finite_process n K' H') 1), E. apply (law_eq (process K n)). intros.
    ring.
  Qed.
End Process.
