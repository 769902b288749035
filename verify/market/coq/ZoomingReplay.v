(** Decides that a recorded history is a run of Algorithm 1, as [zooms] defines it. MarketRuns.v
    applies this to runs of the Python learner. The horizon is a power of two. *)

From Coq Require Import Bool QArith Qreals.
From Gamecert Require Import Analysis Fractions.
From Gamecert Require Export BuyerHistories.
Open Scope R_scope.

Lemma ln_2 : 693147180559 / 10 ^ 12 <= ln 2 <= 693147180560 / 10 ^ 12.
Proof.
  generalize (ln_series 14 2 ltac:(lra)). replace ((2 - 1) / (2 + 1)) with (1 / 3) by field.
  cbn [artanh_sum Nat.mul Nat.add]. rewrite !INR_IZR_INZ. cbn [Z.of_nat Pos.of_succ_nat Pos.succ].
  lra.
Qed.

Definition whole (n : nat) : Q := inject_Z (Z.of_nat n).

Lemma whole_spec n : Q2R (whole n) = INR n.
Proof. unfold Q2R. cbn. rewrite INR_IZR_INZ. field. Qed.

Definition memo {A} n (f : nat -> A) : nat -> A :=
  let table := map f (seq 0 n) in fun a => match nth_error table a with Some x => x |
    None => f a end.

Lemma memo_spec {A} n (f : nat -> A) a : memo n f a = f a.
Proof.
  unfold memo. change (f a) with (f (0 + a)%nat). generalize O. revert a.
  induction n; intros [|a] from; cbn; rewrite ?Nat.add_0_r, <- ?Nat.add_succ_comm; trivial.
Qed.

Ltac to_reals H := apply le_spec in H;
  repeat (rewrite Q2R_plus in H || rewrite Q2R_minus in H || rewrite Q2R_mult in H ||
    rewrite whole_spec in H).

Section Replay.
  (** [radii] has the radius after each number of purchases, to within [error]. That is checked. *)
  Variables (k bits : nat) (lambda : Q) (radii rewards : list Q) (purchases : list nat) (active :
    nat -> list nat).
  Let T := (2 ^ bits)%nat.
  Let error := (1 # 1000000000)%Q.
  Let low n := (nth n radii 0 - error)%Q.
  Let high n := (nth n radii 0 + error)%Q.

  Definition recorded := {| bought t := nth t purchases O; reward t := Q2R (nth t rewards 0%Q) |}.

  Let times t a := tally t (fun r => nth r purchases O =? a).
  Let mean t a := (qsum t (fun r => if nth r purchases O =? a then nth r rewards 0
    else 0) / whole (Nat.max (times t a) 1))%Q.

  Definition encloses n := let square x := (x * x * (whole n + 1))%Q in
    Qle_bool 0 (high n) && Qle_bool (square (low n))
      (whole 12 * whole bits * (693147180559 # 1000000000000))
    && Qle_bool (whole 12 * whole bits * (693147180560 # 1000000000000)) (square (high n)).

  Definition round_checks t :=
    let n := memo (2 ^ k) (times t) in let m := memo (2 ^ k) (mean t) in
    let reach b a := (lambda * whole (hamming k b a))%Q in let c := nth t purchases O in
    (if profile_dec (active (S t)) (active t)
     then below (2 ^ k) (fun b =>
       existsb (fun a => Qle_bool (reach b a) (whole k * low (n a))) (active t))
     else let b := hd O (active (S t)) in
       if profile_dec (active (S t)) (b :: active t)
       then (b <? 2 ^ k) && forallb (fun a => negb (Qle_bool (reach b a) (whole k * high (n a))))
         (active t)
       else false)
    && existsb (Nat.eqb c) (active (S t))
    && forallb (fun a => if n a =? n c then Qle_bool (m a) (m c)
                         else Qle_bool (m a + whole 2 * high (n a)) (m c + whole 2 * low (n c)))
                           (active (S t)).

  Definition replays := (1 <=? k) && (2 <=? T) && negb (Qle_bool lambda 0) && below T encloses
    && match active O with [first] => first <? 2 ^ k | _ => false end && below T round_checks.

  Lemma radius_enclosed t a : (2 <= T)%nat -> encloses (times t a) = true ->
    Q2R (low (times t a)) <= radius T recorded t a <= Q2R (high (times t a)).
  Proof.
    unfold encloses. generalize (low (times t a)) (high (times t a)).
    intros x y long [[P L]%andb_prop H]%andb_prop. to_reals P. to_reals L. to_reals H.
    destruct (radius_facts T recorded long t a) as (C & _ & size). set (c := radius _ _ _ _) in *.
    change (pulls recorded t a) with (INR (times t a)) in size. unfold T in size.
    rewrite pow_INR, ln_pow in size by (cbn; lra). replace (INR 2) with 2 in size by (cbn; lra).
    rewrite one_spec in *. rewrite zero_spec in P. unfold Q2R at 3 in L. unfold Q2R at 1 in H.
    cbn [Qnum Qden INR] in L, H.
    assert (B := pos_INR bits). assert (N := pos_INR (times t a)). destruct ln_2 as [below above].
    apply (Rmult_le_compat_l _ _ _ B) in below, above.
    assert (Q2R x ^ 2 <= c ^ 2 /\ c ^ 2 <= Q2R y ^ 2) as [X Y]
      by (split; apply Rmult_le_reg_l with (INR (times t a) + 1); lra).
    clear - X Y C P. split; nra.
  Qed.

  Lemma mean_spec t a : sample_mean recorded t a = Q2R (mean t a).
  Proof.
    unfold sample_mean, mean. change (pulls recorded t a) with (INR (times t a)).
    rewrite Q2R_div, whole_spec.
    - f_equal.
      + apply qsum_spec. intros r. cbn. destruct (_ =? a); trivial. now rewrite zero_spec.
      + destruct (times t a) as [|n]; [apply Rmax_right; cbn; lra|].
        rewrite Nat.max_l by lia. apply Rmax_left, (le_INR 1). lia.
    - intros H%Qeq_eqR. rewrite whole_spec, zero_spec in H. revert H. apply not_0_INR. lia.
  Qed.

  Theorem replay : replays = true -> zooms k T (Q2R lambda) recorded active.
  Proof.
    unfold replays. rewrite !andb_true_iff, !below_spec, !Nat.leb_le, negb_true_iff,
      <- not_true_iff_false, le_spec, zero_spec.
    intros [[[[[K%lt_0_INR long] L%Rnot_le_lt] table] start] rounds]. split.
    { destruct (active O) as [|first [|]]; try easy. exists first. now rewrite <- Nat.ltb_lt. }
    intros t I. destruct (andb_prop _ _ (rounds t I)) as [[sets among]%andb_prop top].
    assert (R := fun a =>
      radius_enclosed t a long (table _ (Nat.le_lt_trans _ _ _ (tally_le t _) I))).
    assert (C : forall a b,
      covers (Q2R lambda) (distance k b a) (squared_radius (ln (INR T)) (pulls recorded t a))
                            <-> Q2R lambda * INR (hamming k b a) <= INR k * radius T recorded t a).
    { intros. rewrite covers_iff by trivial.
      replace (Q2R lambda * INR _) with (INR k * (Q2R lambda * distance k b a))
        by (unfold distance; field; lra).
      split; [apply Rmult_le_compat_l | apply Rmult_le_reg_l]; lra. }
    split; [|split].
    - clear top. destruct (profile_dec _ (active t)) as [same|_];
        [left | right; cbv zeta in sets; destruct (profile_dec _ (_ :: _)) as [grown|]; [|easy]].
      + split; trivial. intros b B. rewrite below_spec in sets.
        apply sets, existsb_exists in B as (a & A & H). exists a. split; trivial. apply C.
        rewrite memo_spec in H. specialize (R a). revert H R. generalize (low (times t a)).
        intros x H R. to_reals H. nra.
      + apply andb_prop in sets as [B%Nat.ltb_lt far]. eexists. split; [exact B|]. split; trivial.
        intros (a & A & H%C). rewrite forallb_forall in far.
        apply far, negb_true_iff, not_true_iff_false in A.
        apply A, le_spec. rewrite memo_spec, !Q2R_mult, !whole_spec. specialize (R a). nra.
    - now apply existsb_exists in among as (a & A & <-%Nat.eqb_eq).
    - intros a A. rewrite forallb_forall in top. apply top in A. rewrite !memo_spec in A.
      unfold index, zooming_index. rewrite !mean_spec. cbn [bought recorded].
      set (c := nth t purchases O) in *.
      destruct (Nat.eqb_spec (times t a) (times t c)) as [same|_].
      + apply le_spec in A. enough (radius T recorded t a = radius T recorded t c) by lra.
        exact (f_equal (fun n => sqrt (squared_radius _ (INR n))) same).
      + generalize (R a) (R c). revert A.
        generalize (high (times t a)) (low (times t c)) (mean t a) (mean t c).
        intros x y v w A. to_reals A. cbn [INR] in A. lra.
  Qed.
End Replay.
