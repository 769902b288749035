(** The analysis behind the kernel's named facts on ln, exp and floor, and its rule for integrals.
*)

From Coq Require Import List Lra Lia.
From Coquelicot Require Import Coquelicot.
From Gamecert Require Import Notions.
Import ListNotations.

Lemma increasing (f f' : R -> R) a b : a <= b ->
  (forall x, a <= x <= b -> is_derive f x (f' x) /\ 0 <= f' x) -> f a <= f b.
Proof.
  intros [less | ->] H; [|lra].
  destruct (MVT_cor2 f f' a b less) as (c & E & C).
  - intros. now apply is_derive_Reals, H.
  - assert (0 <= f' c) by (apply H; lra). nra.
Qed.

Lemma exp_tangent a b : exp b * (1 + (a - b)) <= exp a.
Proof.
  replace a with (b + (a - b)) at 2 by ring. rewrite exp_plus.
  apply Rmult_le_compat_l; [left; apply exp_pos | apply exp_ineq1_le].
Qed.

Lemma ln_tangent a b : 0 < a -> 0 < b -> b * (ln a - ln b) <= a - b.
Proof. intros. generalize (exp_tangent (ln a) (ln b)). rewrite !exp_ln by trivial. lra. Qed.

Lemma ln_upper u : 0 < u -> (4 * u + 2) * ln u <= (u - 1) * (u + 5).
Proof.
  intros U. pose (f x := (x - 1) * (x + 5) / (4 * x + 2) - ln x).
  pose (w x := (x - 1) ^ 2 / (x * (2 * x + 1) ^ 2)).
  assert (W : forall x, 0 < x -> 0 <= w x).
  { intros. apply Rdiv_le_0_compat; [apply pow2_ge_0 | apply Rmult_lt_0_compat; nra]. }
  assert (zero : f 1 = 0) by (unfold f; rewrite ln_1; field).
  assert (0 <= f u).
  { destruct (Rle_dec 1 u).
    - rewrite <- zero. apply (increasing f (fun x => (x - 1) * w x)); trivial. intros x X. split.
      + unfold f, w. auto_derive; [lra | field; lra].
      + specialize (W x). nra.
    - enough (- f u <= - f 1) by lra.
      apply (increasing (fun x => - f x) (fun x => (1 - x) * w x)); [lra|]. intros x X. split.
      + unfold f, w. auto_derive; [lra | field; lra].
      + specialize (W x). nra. }
  replace ((u - 1) * (u + 5)) with ((4 * u + 2) * (f u + ln u)) by (unfold f; field; lra). nra.
Qed.

(** The first [n] terms of 2 artanh z. *)
Fixpoint artanh_sum (n : nat) (z : R) : R :=
  match n with O => 0 | S n => artanh_sum n z + 2 / INR (S (2 * n)) * z ^ S (2 * n) end.

Lemma artanh_sum_derive n z : -1 < z < 1 ->
  is_derive (artanh_sum n) z (2 * (1 - z ^ (2 * n)) / (1 - z ^ 2)).
Proof.
  intros Z. induction n as [|n IH].
  - cbn. auto_derive; trivial. field. nra.
  - cbn [artanh_sum]. assert (N := not_0_INR (S (2 * n)) ltac:(easy)).
    replace (2 * S n)%nat with (S (S (2 * n))) by lia. set (m := (2 * n)%nat) in *.
    evar_last.
    + apply @is_derive_plus; [exact IH|]. apply is_derive_scal, is_derive_pow, @is_derive_id.
    + unfold plus, one. cbn -[INR]. field. split; [nra | trivial].
Qed.

Lemma ln_series n u : 1 <= u -> let z := (u - 1) / (u + 1) in
  artanh_sum n z <= ln u <= artanh_sum n z + 2 / INR (S (2 * n)) * z ^ S (2 * n) / (1 - z ^ 2).
Proof.
  intros U z. assert (Z : 0 <= z < 1).
  { split; [apply Rdiv_le_0_compat | apply Rlt_div_l]; lra. }
  pose (rest x := ln ((1 + x) / (1 - x)) - artanh_sum n x).
  assert (at_z : rest z = ln u - artanh_sum n z).
  { unfold rest. do 2 f_equal. unfold z. field. lra. }
  assert (at_0 : rest 0 = 0).
  { unfold rest. replace ((1 + 0) / (1 - 0)) with 1 by field. rewrite ln_1.
    clear. induction n; cbn [artanh_sum pow]; lra. }
  assert (D : forall x, 0 <= x < 1 -> is_derive rest x (2 * x ^ (2 * n) / (1 - x ^ 2))).
  { intros x X. evar_last.
    - apply @is_derive_minus; [|apply artanh_sum_derive; lra]. auto_derive; [|reflexivity].
      repeat split; [lra | apply Rdiv_lt_0_compat; lra].
    - unfold minus, plus, opp. cbn -[Nat.mul]. field. nra. }
  assert (N := not_0_INR (S (2 * n)) ltac:(easy)). set (m := (2 * n)%nat) in *. split.
  - enough (rest 0 <= rest z) by lra.
    apply (increasing rest (fun x => 2 * x ^ m / (1 - x ^ 2))); [lra|]. intros x X.
    split; [apply D; lra|]. generalize (pow_le x m). intro. apply Rdiv_le_0_compat; nra.
  - pose (c := 2 / INR (S m) / (1 - z ^ 2)).
    enough (H : c * 0 ^ S m - rest 0 <= c * z ^ S m - rest z).
    { rewrite at_z, at_0, pow_i in H by lia. unfold c in H. lra. }
    apply (increasing (fun x => c * x ^ S m - rest x)
                      (fun x => 2 * x ^ m * (/ (1 - z ^ 2) - / (1 - x ^ 2)))); [lra|].
    intros x X. split.
    + evar_last.
      * apply @is_derive_minus; [|apply D; lra]. apply is_derive_scal, is_derive_pow, @is_derive_id.
      * unfold minus, plus, opp, one, c. cbn -[INR]. field. repeat split; trivial; nra.
    + assert (/ (1 - x ^ 2) <= / (1 - z ^ 2)) by (apply Rinv_le_contravar; nra).
      generalize (pow_le x m). nra.
Qed.

Lemma ln_lower u : 1 <= u -> 2 * (u - 1) <= (u + 1) * ln u.
Proof.
  intros U. destruct (ln_series 1 u U) as [H _].
  replace (2 * (u - 1)) with ((u + 1) * artanh_sum 1 ((u - 1) / (u + 1))) by (cbn; field; lra). nra.
Qed.

Lemma floor_bounds x : floor x <= x < floor x + 1.
Proof. generalize (base_Int_part x). unfold floor. lra. Qed.

Lemma floor_unique z x : IZR z <= x < IZR z + 1 -> floor x = IZR z.
Proof.
  intros H. generalize (floor_bounds x). unfold floor. intros B. f_equal.
  assert (z < Int_part x + 1 /\ Int_part x < z + 1)%Z; [|lia].
  split; apply lt_IZR; rewrite plus_IZR; lra.
Qed.

Lemma floor_gap x : floor x <= 0 \/ 1 <= floor x.
Proof. destruct (Z_le_gt_dec (Int_part x) 0); [left | right]; apply IZR_le; lia. Qed.

(** Proves each fact as the kernel words it. The length of the series is read off its rest. *)
Ltac named_fact :=
  intros;
  lazymatch goal with
  | U : 1 <= ?u |- _ <= ln ?u <= _ + 2 / IZR ?power * _ / _ =>
      let n := eval compute in (Z.to_nat (power / 2)) in
      generalize (ln_series n u U); set (z := (u - 1) / (u + 1));
      cbn [artanh_sum Nat.mul Nat.add]; rewrite !INR_IZR_INZ;
      cbn [Z.of_nat Pos.of_succ_nat Pos.succ]; lra
  | _ => solve [ apply floor_gap
               | intuition auto using ln_tangent, ln_mult, ln_upper, ln_lower, exp_pos, ln_exp,
                                      exp_tangent, exp_plus
               | split; [apply exp_increasing | apply exp_lt_inv]
               | split; [apply ln_increasing | apply ln_lt_inv]; tauto ]
  end.

(** [f] has the integral [area] on [a, b]. Such pieces can be laid end to end. *)
Definition has_area a b f defined area := integrable a b f defined /\ integral a b f = area.

Lemma has_area_intro a b f (defined : R -> Prop) g area : a <= b -> is_RInt g a b area ->
  (forall u, a < u < b -> defined u /\ f u = g u) -> has_area a b f defined area.
Proof.
  intros order G H. assert (F : is_RInt f a b area).
  { revert G. apply is_RInt_ext. rewrite Rmin_left, Rmax_right by trivial. symmetry. now apply H. }
  repeat split; [trivial | now exists area | | now apply is_RInt_unique].
  exists []. intros. now apply H.
Qed.

Lemma has_area_join a b c f defined x y :
  has_area a b f defined x -> has_area b c f defined y -> has_area a c f defined (x + y).
Proof.
  intros [(AB & F & l & L) <-] [(BC & G & m & M) <-]. repeat split.
  - lra.
  - now apply ex_RInt_Chasles with b.
  - exists (b :: l ++ m). intros u U. cbn [In]. rewrite in_app_iff.
    destruct (Rtotal_order u b) as [|[->|]]; intuition.
  - symmetry. now apply (RInt_Chasles f).
Qed.
