(** Checks that markets of a family attain a supremum or tend to it. They lie on a segment, from
    the limit (left out) at δ = 0 to another market at δ = 1. *)

From Gamecert Require Export Ceiling.

Section Approach.
  Variables (f : family) (which : measure) (supremum : Q) (attained : bool).
  Variable segment : list (list nat * (Q * Q)).  (** each entry at the two ends *)

  Definition ends (symbol : positive) : Q * Q :=
    let indices := decode symbol in
    match find (fun e => member (fst e) [indices]) segment with Some e => snd e | None =>
      (0, 0)%Q end.

  Definition between (delta : R) '(x, y) := (1 - delta) * Q2R x + delta * Q2R y.
  Definition at_ delta symbol := between delta (ends symbol).

  Fixpoint along (p : poly) : option (Q * Q) :=
    match p with
    | [] => Some (0, 0)%Q
    | (m, c) :: p =>
        match (match m with [] => Some (1, 1)%Q | [k] => Some (ends k) | _ =>
          None end), along p with
        | Some (a, b), Some (x, y) => Some (Qred (c * a + x), Qred (c * b + y))
        | _, _ => None
        end
    end.

  Lemma along_spec delta p : forall xy, along p = Some xy -> value (at_ delta) p = between delta xy.
  Proof.
    induction p as [|[m c] p IH]; cbn [along value]; intros xy.
    - intros [= <-]. unfold between. rewrite zero_spec. ring.
    - destruct m as [|k [|]]; try easy; cbn [product]; [|unfold at_ at 1; destruct (ends k)];
        (destruct (along p) as [[x y]|]; [|easy]); rewrite (IH _ eq_refl);
        intros E; apply (f_equal (fun o => match o with Some z => z | None => xy end)) in E;
          rewrite <- E;
        unfold between; rewrite !reduced_spec, !Q2R_plus, !Q2R_mult, ?one_spec; ring.
  Qed.

  (** The form is at least [low] at the limit, and [high] at the other end. *)
  Definition at_least (low high : Q) p :=
    match along p with Some (x, y) => Qle_bool low x && Qle_bool high y | None => false end.

  Definition positive_along p :=
    match along p with Some (x, y) => Qle_bool 0 x && negb (Qle_bool y 0) | None => false end.

  Definition stays s := forallb (fun '(i, a) =>
    at_least 0 0 (opposite (lead_form f s i a))) (moves f).

  Definition in_range : bool :=
    forallb (fun '(i, a) =>
      at_least (-1) (-1) (gain_form i a) && at_least (-1) (-1) (opposite (gain_form i a)) &&
      forallb (fun '(j, b) => at_least 0 0 (loss_form f i j a b)) (moves f)) (moves f) &&
    forallb (fun s => below (buyer_count f) (fun i =>
      at_least (-1) (-1) (opposite (created_form f i s)))) (every f).

  (** [o] is an optimum and [e] an equilibrium.
  At the far end, the WRaE may be [short] of the supremum. *)
  Definition approach (o e : profile) (short : Q) : bool :=
    let loses s := at_least supremum (supremum - short) (regret_form f o s) in
    in_range && member o (every f) && member e (every f) && stays e &&
    (if attained then Qle_bool short 0 else Qle_bool 0 short) &&
    match which with
    | Worst => loses e
    | Best => forallb (fun s => loses s || existsb (fun '(i, a) =>
      positive_along (lead_form f s i a)) (moves f)) (every f)
    end.

  Variable delta : R.
  Hypothesis small : 0 < delta <= 1.

  Let m := {| buyers := buyer_count f; orders := order_count f; alpha := Q2R (share f);
              gain i a := value (at_ delta) (gain_form i a);
              loss i j a b := value (at_ delta) (loss_form f i j a b) |}.

  Let H : represents f (at_ delta) m.
  Proof. now split. Qed.

  Lemma at_least_spec low high p :
    at_least low high p = true -> between delta (low, high) <= value (at_ delta) p.
  Proof.
    unfold at_least. destruct (along p) as [[x y]|] eqn:E; [|easy]. rewrite (along_spec _ _ _ E).
    intros [?%le_spec ?%le_spec]%andb_prop. unfold between. nra.
  Qed.

  Lemma steadily z p : at_least (z # 1) (z # 1) p = true -> IZR z <= value (at_ delta) p.
  Proof. intros B%at_least_spec. unfold between in B. rewrite Q2R_whole in B. lra. Qed.

  Lemma positive_spec p : positive_along p = true -> 0 < value (at_ delta) p.
  Proof.
    unfold positive_along. destruct (along p) as [[x y]|] eqn:E; [|easy].
    rewrite (along_spec _ _ _ E).
    rewrite andb_true_iff, negb_true_iff, <- not_true_iff_false, !le_spec, zero_spec.
    unfold between. nra.
  Qed.

  Lemma in_range_spec : in_range = true -> in_model m.
  Proof.
    intros [E C]%andb_prop. rewrite forallb_forall in E, C.
    assert (M := fun i a I A => proj2 (in_moves f _ m H i a) (conj I A)).
    repeat apply conj; trivial.
    - intros i a I A. specialize (E _ (M i a I A)).
      apply andb_prop in E as [[L%steadily U%steadily]%andb_prop _]. rewrite opposite_value in U.
      cbn [gain m]. lra.
    - intros i j a b I J _ A B. specialize (E _ (M i a I A)). apply andb_prop in E as [_ E].
      rewrite forallb_forall in E. exact (steadily _ _ (E _ (M j b J B))).
    - intros i s I S. specialize (C s (proj2 (in_every f _ m H s) S)). rewrite below_spec in C.
      generalize (steadily _ _ (C i I)). rewrite opposite_value, (created_value f _ m) by trivial.
      lra.
  Qed.

  Lemma approach_sound o e short : approach o e short = true ->
    exists m, in_family f m /\ forall great : R -> Prop,
      (forall r, Q2R supremum - delta * Q2R short <= r -> great r) -> wrae_is which m great.
  Proof.
    unfold approach. rewrite !andb_true_iff, !member_spec, !(in_every f _ m H).
    intros [[[[[model%in_range_spec O] E] S] _] W].
    assert (stable : equilibrium m e).
    { apply (equilibrium_forms f _ m H). split; trivial. unfold stays in S.
      rewrite forallb_forall in S.
      intros i a M%S%steadily. rewrite opposite_value in M. lra. }
    exists m. split.
    - repeat (split; [reflexivity|]). split; [|eauto].
      destruct (losses f) eqn:K; trivial; intros i j a b _ _ D _ _; cbn [loss m]; unfold loss_form;
        rewrite K; trivial.
      destruct (Nat.ltb_spec i j), (Nat.ltb_spec j i); trivial; lia.
    - intros great G.
      assert (L : forall s, equilibrium m s ->
        at_least supremum (supremum - short) (regret_form f o s) = true ->
                  exists t, is_profile (shape m) t /\ great (welfare m t - welfare m s)).
      { intros s [V _] B%at_least_spec. exists o. split; trivial. apply G. unfold between in B.
        rewrite (regret_value f _ m), Q2R_minus in B by trivial. lra. }
      destruct which; [|exists e; auto]. intros s Q. rewrite forallb_forall in W.
      destruct (proj1 (equilibrium_forms f _ m H s) Q) as [V%(in_every f _ m H)%W rests].
      apply orb_prop in V as [|([i a] & M%rests & P%positive_spec)%existsb_exists]; [auto | lra].
  Qed.
End Approach.

Theorem supremum_sound f which supremum attained part trees segment o e short :
  ceiling f which supremum attained part (renumbered f trees) &&
  approach f which supremum attained segment o e short = true ->
  is_supremum f which supremum attained.
Proof.
  intros [C A]%andb_prop. split; [exact (ceiling_sound _ _ _ _ _ _ C)|]. intros epsilon E.
  assert (exists delta, 0 < delta <= 1 /\ delta * Q2R short <= epsilon) as (delta & D & close).
  { apply andb_prop in A as [[_ S]%andb_prop _].
    destruct attained; apply le_spec in S; rewrite zero_spec in S.
    - exists 1. lra.
    - exists (epsilon / (epsilon + Q2R short)).
      assert (epsilon / (epsilon + Q2R short) * (epsilon + Q2R short) = epsilon) by (field; lra).
      nra. }
  destruct (approach_sound _ _ _ _ _ delta D _ _ _ A) as (m & F & W).
  exists m. split; trivial. apply W. intros. lra.
Qed.
