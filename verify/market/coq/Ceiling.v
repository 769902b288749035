(** Checks that no market of a family goes past a supremum: for each optimum and equilibrium, a tree
    of cases ends in sums of known inequalities that cannot hold. *)

From Coq Require Import Classical_Prop.
From Gamecert Require Export Forms.

Inductive row :=
| Loses (s : profile)  (** too much, against the optimum *)
| Leaves (s : profile) (i a : nat)  (** buyer i gains by taking a *)
| Rises (s : profile)  (** its potential is above the optimum's *)
| LowGain (i a : nat) | HighGain (i a : nat) | LowLoss (i j a b : nat) | Creates (i : nat) (s :
  profile)
| Not (r : row).

Inductive tree :=
| Sum (terms : list (positive * row))
| Case (r : row) (if_true if_false : tree)
| Stable (s : profile).  (** an equilibrium that does not lose too much *)

Definition row_dec (r t : row) : {r = t} + {r <> t}.
Proof. decide equality; apply profile_dec || apply Nat.eq_dec. Defined.

Definition among r known : bool := if in_dec row_dec r known then true else false.

Section Ceiling.
  Variables (f : family) (which : measure) (supremum : Q) (attained : bool).
  Variable part : option Q.  (** of the total loss, in a potential *)
  Local Notation n := (buyer_count f).
  Local Notation k := (order_count f).

  Definition potential_form := net_form f match part with Some c => c | None => 0 end.

  (** A row says that a form is positive, or that it is not negative. *)
  Fixpoint form (o : profile) (r : row) : poly * bool :=
    match r with
    | Loses s => (minus (regret_form f o s) (constant supremum), attained)
    | Leaves s i a => (lead_form f s i a, true)
    | Rises s => (minus (potential_form s) (potential_form o), true)
    | LowGain i a => (plus (gain_form i a) (constant 1), false)
    | HighGain i a => (minus (constant 1) (gain_form i a), false)
    | LowLoss i j a b => (loss_form f i j a b, false)
    | Creates i s => (minus (constant 1) (created_form f i s), false)
    | Not r => let (p, strict) := form o r in (opposite p, negb strict)
    end.

  Definition is_range (all : list profile) (r : row) : bool :=
    match r with
    | LowGain i a | HighGain i a => (i <? n) && (a <? k)
    | LowLoss i j a b => (i <? n) && (j <? n) && negb (j =? i) && (a <? k) && (b <? k)
    | Creates i s => (i <? n) && member s all
    | _ => false
    end.

  Definition summed o : list (positive * row) -> poly * bool :=
    fold_right (fun '(w, r) '(q, some) =>
                  let (p, strict) := form o r in (plus (scaled (Zpos w # 1) p) q, strict || some))
               ([], false).

  Fixpoint refutes all o (known : list row) (t : tree) : bool :=
    match t with
    | Sum terms =>
        forallb (fun '(_, r) => if is_range all r then true else among r known) terms &&
        let (p, strict) := summed o terms in
        match as_constant p with
        | Some c => if strict then Qle_bool c 0 else negb (Qle_bool 0 c)
        | None => false
        end
    | Case r a b => refutes all o (r :: known) a && refutes all o (Not r :: known) b
    | Stable s =>
        (if which then true else false) && member s all && among (Not (Loses s)) known &&
        forallb (fun '(i, a) => (a =? choice s i) || among (Not (Leaves s i a)) known) (moves f)
    end.

  Definition start e :=
    (if part then [Rises e] else []) ++ Loses e :: map (fun '(i, a) =>
      Not (Leaves e i a)) (moves f).

  Definition is_potential : bool :=
    (if which then true else false) &&
      (if attained then Qle_bool 0 supremum else negb (Qle_bool supremum 0)) &&
    forallb (fun s => forallb (fun '(i, a) =>
      same (minus (potential_form (deviate s i a)) (potential_form s)) (lead_form f s i a)) (moves
        f)) (every f).

  Definition ceiling (trees : profile -> profile -> tree) : bool :=
    let all := every f in
    (if part then is_potential else true) &&
    forallb (fun o => forallb (fun e => refutes all o (start e) (trees o e)) all) all.

  Let beyond r := if attained then Q2R supremum < r else Q2R supremum <= r.

  Section Market.
    Variables (v : positive -> R) (m : market) (o : profile).
    Hypotheses (H : represents f v m) (model : in_model m) (O : is_profile (shape m) o).
    Hypothesis all_lose : which = Best -> forall s, equilibrium m s ->
      beyond (welfare m o - welfare m s).

    Definition satisfied '(p, strict) := if strict : bool then 0 < value v p else 0 <= value v p.
    Definition holds r := satisfied (form o r).

    Lemma holds_not r : holds (Not r) <-> ~ holds r.
    Proof. unfold holds. cbn [form].
      destruct (form o r) as [p []]; cbn [satisfied negb]; rewrite opposite_value; lra. Qed.

    Lemma holds_loses s : is_profile (shape m) s ->
      holds (Loses s) <-> beyond (welfare m o - welfare m s).
    Proof.
      intros. unfold holds, beyond. cbn [form satisfied].
      rewrite minus_value, constant_value, (regret_value f v m) by trivial. destruct attained; lra.
    Qed.

    Lemma range_holds r : is_range (every f) r = true -> holds r.
    Proof.
      destruct model as (_ & G & L & C). generalize (same_buyers _ _ _ H) (same_orders _ _ _ H).
      intros N K.
      destruct r; try discriminate; cbn [is_range]; unfold holds; cbn [form satisfied];
        rewrite ?andb_true_iff, ?negb_true_iff, ?Nat.ltb_lt, ?Nat.eqb_neq, ?member_spec; intros B;
        autorewrite with poly.
      1, 2: rewrite (same_gain _ _ _ H) by easy; specialize (G i a ltac:(lia) ltac:(lia)); lra.
      - rewrite (same_loss _ _ _ H) by lia. apply L; lia.
      - destruct B as [I S%(in_every f v m H)]. rewrite (created_value f v m) by (trivial || lia).
        specialize (C i s ltac:(lia) S). lra.
    Qed.

    Lemma summed_holds terms :
      (forall w r, In (w, r) terms -> holds r) -> satisfied (summed o terms).
    Proof.
      induction terms as [|[w r] terms IH]; intros all; [apply Rle_refl|]. simpl summed.
      generalize (all w r (or_introl eq_refl)) (IH (fun w r I => all w r (or_intror I))).
      unfold holds.
      assert (0 < Q2R (Zpos w # 1)) by now apply Q2R_positive.
      destruct (summed o terms) as [q []], (form o r) as [p []]; cbn [satisfied orb];
        rewrite plus_value, scaled_value; nra.
    Qed.

    Lemma refutes_sound t :
      forall known, (forall r, In r known -> holds r) -> refutes (every f) o known t <> true.
    Proof.
      induction t as [terms | r a A b B | s]; intros known K; cbn [refutes];
        assert (known_holds : forall r, among r known = true -> holds r)
          by (intros x; unfold among; destruct in_dec; [auto | easy]).
      - intros [F C]%andb_prop. rewrite forallb_forall in F.
        assert (S : satisfied (summed o terms)).
        { apply summed_holds. intros w r I%F. destruct (is_range _ r) eqn:E; auto using range_holds.
          }
        destruct (summed o terms) as [p strict], (as_constant p) eqn:E; [|easy].
        cbn [satisfied] in S. rewrite (as_constant_value _ _ _ E), <- zero_spec in S.
        destruct strict; [apply le_spec in C; lra | apply le_spec in S; now rewrite S in C].
      - intros [X Y]%andb_prop. destruct (classic (holds r)) as [|?%holds_not];
          [revert X; apply A | revert Y; apply B]; intros ? [<-|]; auto.
      - rewrite !andb_true_iff, member_spec, (in_every f v m H), forallb_forall.
        intros [[[B S] L%known_holds%holds_not] F].
        apply L, holds_loses, all_lose; trivial; [now destruct which|].
        apply (equilibrium_forms f v m H). split; trivial.
        intros i a [->%Nat.eqb_eq | X%known_holds%holds_not]%F%orb_prop; [|now apply Rnot_lt_le].
        unfold lead_form. rewrite deviate_same, minus_value. lra.
    Qed.

    Lemma start_holds e : equilibrium m e -> beyond (welfare m o - welfare m e) ->
      (if part then holds (Rises e) else True) -> forall r, In r (start e) -> holds r.
    Proof.
      intros [E stays]%(equilibrium_forms f v m H) L P r [I | [<- | ([i a] & <- &
        M)%in_map_iff]]%in_app_or.
      - destruct part; [now destruct I as [<-|] | easy].
      - now apply holds_loses.
      - now apply holds_not, Rle_not_lt, stays.
    Qed.

    (** A profile of greatest potential is an equilibrium. The optimum is none, as it loses nothing.
    *)
    Lemma above_optimum : is_potential = true ->
      exists e, equilibrium m e /\ which = Best /\ holds (Rises e).
    Proof.
      unfold is_potential. rewrite !andb_true_iff, forallb_forall. intros [[B positive] exact].
      assert (best : which = Best) by now destruct which.
      pose (phi s := value v (potential_form s)).
      assert (top : forall e, is_profile (shape m) e -> (forall t, is_profile (shape m) t ->
        phi t <= phi e) ->
                              equilibrium m e).
      { intros e E top. apply (equilibrium_forms f v m H). split; trivial. intros i a M.
        specialize (exact e (proj2 (in_every f v m H e) E)). rewrite forallb_forall in exact.
        rewrite <- (same_eq _ _ (exact _ M)), minus_value. apply (in_moves f v m H) in M as [].
        apply Rle_minus, top. now apply valid_deviate. }
      destruct (best_profile (shape m) phi (is_profile (shape m))) as (e & E & greatest); eauto.
      exists e. split; [|split]; auto. unfold holds. cbn [form satisfied]. rewrite minus_value.
      fold (phi e) (phi o). apply Rnot_le_lt. intros level.
      assert (L : beyond (welfare m o - welfare m o)).
      { apply all_lose, top; trivial. intros t T%greatest. lra. }
      unfold beyond in L. rewrite (Rminus_diag_eq _ _ eq_refl), <- zero_spec in L. clear - L positive.
      destruct attained; [apply le_spec in positive; lra | apply le_spec in L;
        now rewrite L in positive].
    Qed.
  End Market.

  Theorem ceiling_sound trees :
    ceiling trees = true -> forall m, in_family f m -> ~ wrae_is which m beyond.
  Proof.
    intros [P C]%andb_prop m F W. assert (H := entries_represent f m F).
    destruct F as (_ & _ & _ & _ & model & s & S).
    destruct (best_profile (shape m) (welfare m) (is_profile (shape m))) as (o & O & top);
      [trivial | exists s; apply S |].
    assert (L : forall e, (exists t, is_profile (shape m) t /\ beyond (welfare m t - welfare m e))
      ->
                          beyond (welfare m o - welfare m e)).
    { intros e (t & T%top & B). unfold beyond in *. destruct attained; lra. }
    assert (all_lose : which = Best -> forall e, equilibrium m e ->
      beyond (welfare m o - welfare m e)).
    { intros B e E. rewrite B in W. now apply L, W. }
    assert (exists e, equilibrium m e /\ beyond (welfare m o - welfare m e) /\
                      if part then holds (entries m) o (Rises e) else True) as (e & E & B & R).
    { assert (A := above_optimum _ m o H O all_lose). destruct part.
      - destruct (A P) as (e & ? & ? & ?). eauto 6.
      - destruct which; [eauto 6 | destruct W as (e & ? & ?); eauto 6]. }
    rewrite forallb_forall in C. specialize (C o (proj2 (in_every f _ m H o) O)).
    rewrite forallb_forall in C. generalize (C e (proj2 (in_every f _ m H e) (proj1 E))).
    apply (refutes_sound (entries m) m); trivial. now apply (start_holds _ m).
  Qed.
End Ceiling.

(** * Renumbering. A certificate has one tree for all the pairs of profiles that differ only in how
    buyers and orders are numbered. This finds each pair's own, and needs no proof. *)

Fixpoint place (x : nat) (l : list nat) : nat :=
  match l with y :: l => if x =? y then O else S (place x l) | [] => O end.

Definition renumbered (f : family) (trees : list (list nat * tree)) (o e : profile) : tree :=
  let everyone := seq 0 (buyer_count f) in
  let menus := map (fun i =>
    rev (nodup Nat.eq_dec (rev (O :: choice o i :: choice e i :: seq 0 (order_count f))))) everyone
    in
  let kind i := let menu :=
    nth i menus [] in (3 * place (choice o i) menu + place (choice e i) menu)%nat in
  let sorted := flat_map (fun c => filter (fun i => kind i =? c) everyone) (seq 0 6) in
  let buyer i := nth i sorted O in
  let order i a := nth a (nth (buyer i) menus []) O in
  let profile s := map (fun j => let i := place j sorted in order i (choice s i)) everyone in
  let row := fix row r :=
    match r with
    | Loses s => Loses (profile s)
    | Leaves s i a => Leaves (profile s) (buyer i) (order i a)
    | Rises s => Rises (profile s)
    | LowGain i a => LowGain (buyer i) (order i a)
    | HighGain i a => HighGain (buyer i) (order i a)
    | LowLoss i j a b => LowLoss (buyer i) (buyer j) (order i a) (order j b)
    | Creates i s => Creates (buyer i) (profile s)
    | Not r => Not (row r)
    end in
  let tree := fix tree t :=
    match t with
    | Sum terms => Sum (map (fun '(w, r) => (w, row r)) terms)
    | Case r a b => Case (row r) (tree a) (tree b)
    | Stable s => Stable (profile s)
    end in
  let kinds := map kind sorted in
  match find (fun entry => member (fst entry) [kinds]) trees with
  | Some (_, t) => tree t
  | None => Sum []
  end.
