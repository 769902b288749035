(** A checker for refutations, and the proof that it is sound. Nothing here is trusted. *)

From Coq Require Import QArith Qreals List Lra Lia Classical_Prop MSetPositive.
From Coquelicot Require Import Coquelicot.
From Gamecert Require Export Notions Polynomials Table Syntax Calculus.
From Gamecert Require Import Analysis.
Import ListNotations.
Open Scope R_scope.

(** A formula that comes with a proof that it holds everywhere. *)
Record fact := { says : formula; valid : forall M e, holds M e says }.

(** A term of a sum that is not negative, given what is known. *)
Inductive summand :=
| Weight (n d : positive)
| Factor (l : literal) (s : summand)
| Square (p : poly) (s : summand)
| Vanishing (multiplier : poly) (k j : positive)
| Plus (s t : summand).

Inductive proof :=
| Clash (k : positive)
| Unit (l : literal) (k : positive) (rest : proof)
| Cases (l : literal) (if_true if_false : proof)
| Use (f : fact) (rest : proof)
| Combine (s : summand)
| Monotone (x : positive) (f : curve) (strict : bool) (lower upper : poly) (kept : list literal)
           (continuity rising rest : proof)
| Integrate (x : positive) (lower body : poly) (defined : literal) (kept : list literal)
            (ps : pieces) (rest : proof)
with pieces :=
| Done
| Piece (upper : poly) (coefficients : list poly) (p : proof) (ps : pieces)
| Primitive (upper : poly) (primitive slope : curve) (continuity p : proof) (ps : pieces).

(** A coordinate is a zero of [curve] between two numbers. [defined] is proved on the way. *)
Inductive root :=
  Root (x : positive) (f : curve) (lower upper : poly) (defined : literal) (p : proof).

Scheme proof_mutual := Induction for proof Sort Prop
with pieces_mutual := Induction for pieces Sort Prop.
Combined Scheme proofs_ind from proof_mutual, pieces_mutual.

Definition knows (K : PositiveSet.t) l := PositiveSet.mem (code l) K.
Definition learn l (K : PositiveSet.t) := PositiveSet.add (code l) K.
Definition learn_all ls := fold_right learn PositiveSet.empty (Yes 1 :: ls).

(** c₀ xⁿ + c₁ xⁿ⁺¹ + …, and its integral from a to b. *)
Fixpoint series (x : positive) (n : nat) (cs : list poly) : term :=
  match cs with [] => Int 0 | c :: cs => Add (Mul (Poly c) (Pow (Var x) n)) (series x (S n) cs) end.

Fixpoint area (a b : poly) (n : nat) (cs : list poly) : poly :=
  match cs with
  | [] => []
  | c :: cs => plus (scale [] (1 # Pos.of_succ_nat n) (times c (minus (power b (S n)) (power a (S
    n)))))
                    (area a b (S n) cs)
  end.

Definition order_of (strict : bool) := if strict then Less else AtMost.

Section Check.
  Variable table : positive -> definition.
  Variable candidates : definition -> list positive.
  Let literal_of := proposition table candidates.

  Definition violated K k : bool :=
    match table k with
    | DAll ms => if knows K (Yes k) && existsb (fun m => knows K (negate m)) ms then true
                 else knows K (No k) && forallb (knows K) ms
    | _ => false
    end.

  (** The polynomial that a known comparison says is not negative. *)
  Definition gap K l : option poly :=
    match knows K l, table (number l) with
    | true, DPositive p => Some (if l then p else opposite p)
    | _, _ => None
    end.

  (** The sum, and whether it is strictly positive. *)
  Fixpoint total K (s : summand) : option (poly * bool) :=
    match s with
    | Weight n d => Some (constant (Zpos n # d), true)
    | Factor l s => let? g := gap K l in let? (p, strict) := total K s in
                    Some (times p g, if l then strict else false)
    | Square r s => let? (p, _) := total K s in Some (times p (times r r), false)
    | Vanishing m k j => let? g := gap K (No k) in let? h := gap K (No j) in
                         if plus g h then Some (times m g, false) else None
    | Plus s t => let? (p, a) := total K s in let? (q, b) := total K t in Some (plus p q, a || b)
    end.

  Definition steady x := forallb (ignores table 2000 x).

  (** What is known at a point of an interval, open or closed, at which a formula fails. *)
  Definition failing x kept (open : bool) a b f : option PositiveSet.t :=
    let? above := literal_of (order_of open (Poly a) (Var x)) in
    let? below := literal_of (order_of open (Var x) (Poly b)) in
    let? l := literal_of f in
    if steady x (symbols a) && steady x (symbols b)
    then Some (learn_all (above :: below :: negate l :: kept)) else None.

  Definition carries K x kept := forallb (knows K) kept && steady x (map number kept).
  Definition varies_only x f := forallb (fun c => steady x (symbols c)) (constants f).

  Fixpoint refutes K (p : proof) : bool :=
    match p with
    | Clash k => knows K (Yes k) && knows K (No k)
    | Unit l k rest => if violated (learn (negate l) K) k then refutes (learn l K) rest else false
    | Cases l p q => if refutes (learn l K) p then refutes (learn (negate l) K) q else false
    | Use f rest =>
        match literal_of (says f) with Some l => refutes (learn l K) rest | None => false end
    | Combine s => match total K s with Some ([], true) => true | _ => false end
    | Monotone x f strict a b kept p q rest =>
        let rises := order_of strict (Int 0) (derivative f (Var x)) in
        let grows := order_of strict (at_ f (Poly a)) (at_ f (Poly b)) in
        match
          failing x kept false a b (continuous_at f (Var x)),
          failing x kept true a b (both (differentiable_at f (Var x)) rises),
          literal_of (Implies (order_of strict (Poly a) (Poly b)) grows)
        with
        | Some P, Some Q, Some l =>
            carries K x kept && varies_only x f && refutes P p && refutes Q q
            && refutes (learn l K) rest
        | _, _, _ => false
        end
    | Integrate x a body defined kept ps rest =>
        match
          (let? (b, sum) := areas K x body defined kept a ps in
          literal_of (both (Integrable x (Poly a) (Poly b) (Poly body) (Lit defined))
                           (Equal (Integral x (Poly a) (Poly b) (Poly body)) (Poly sum))))
        with
        | Some l => carries K x kept && refutes (learn l K) rest
        | None => false
        end
    end
  with areas K x body defined kept (a : poly) (ps : pieces) : option (poly * poly) :=
    match ps with
    | Done => Some (a, [])
    | Piece b cs p ps =>
        let? ordered := literal_of (AtMost (Poly a) (Poly b)) in
        let agrees := Equal (Poly body) (series x 0 cs) in
        let? P := failing x kept true a b (both (Lit defined) agrees) in
        let? (last, sum) := areas K x body defined kept b ps in
        if knows K ordered && forallb (fun c => steady x (symbols c)) cs && refutes P p
        then Some (last, plus (area a b 0 cs) sum) else None
    | Primitive b f g p q ps =>
        let u := Var x in
        let agrees := every [differentiable_at f u; Equal (at_ g u) (derivative f u);
                             Equal (at_ g u) (Poly body)] in
        let? ordered := literal_of (AtMost (Poly a) (Poly b)) in
        let? P := failing x kept false a b (both (continuous_at f u) (continuous_at g u)) in
        let? Q := failing x kept true a b (both (Lit defined) agrees) in
        let? rise := polynomial table candidates (Sub (at_ f (Poly b)) (at_ f (Poly a))) in
        let? (last, sum) := areas K x body defined kept b ps in
        if knows K ordered && varies_only x f && varies_only x g && refutes P p && refutes Q q
        then Some (last, plus rise sum) else None
    end.

  Definition proves known (f : formula) (p : proof) : bool :=
    match literal_of f with Some l => refutes (learn_all (negate l :: known)) p | None => false end.

  (** Each root exists, given those before it; and given them all, the formula holds. *)
  Fixpoint finds known (rs : list root) (f : formula) (p : proof) : bool :=
    match rs with
    | [] => proves known f p
    | Root x g a b defined q :: rs =>
        let crosses := every [Less (at_ g (Poly a)) (Int 0); Less (Int 0) (at_ g (Poly b));
                              continuous_at g (Var x)] in
        match
          literal_of (Less (Poly a) (Poly b)),
          failing x known false a b (both crosses (Lit defined)),
          literal_of (AtMost (Poly a) (Var x)), literal_of (AtMost (Var x) (Poly b)),
          literal_of (Equal (at_ g (Var x)) (Int 0))
        with
        | Some (Yes 1), Some Q, Some above, Some below, Some zero =>
            steady x (map number known) && varies_only x g && refutes Q q
            && finds (above :: below :: zero :: known) rs f p
        | _, _, _, _, _ => false
        end
    end.

  (** Each formula has the normal form that is listed with it. *)
  Definition normal_forms : list (literal * formula) -> bool :=
    forallb (fun '(l, f) => match literal_of f with Some m => same_literal l m | None => false end).

  Variable M : point -> positive -> R.
  Hypothesis HM : is_model table M.
  Hypothesis first : table 1 = DAll [].

  Let literal_sound f l : literal_of f = Some l -> forall e, truth (M e) l <-> holds M e f.
  Proof. now apply normal_sound. Qed.

  Definition true_at e K := forall l, knows K l = true -> truth (M e) l.

  Lemma learn_sound e l K : truth (M e) l -> true_at e K -> true_at e (learn l K).
  Proof.
    intros L H m [E|]%PositiveSet.add_spec; [|now apply H].
    now replace m with l by (destruct l, m; cbn in E; congruence).
  Qed.

  Lemma learn_all_sound e ls : List.Forall (truth (M e)) ls -> true_at e (learn_all ls).
  Proof.
    intros H. apply learn_sound; [now apply truth_first with table|].
    induction H; [easy | now apply learn_sound].
  Qed.

  Lemma violated_sound e K k : true_at e K -> violated K k <> true.
  Proof.
    intros H. unfold violated. assert (E := HM e k). destruct (table k); try easy.
    destruct (_ && existsb _ _) eqn:B.
    - apply andb_prop in B as [Y%H (m & I & N%H%truth_negate)%existsb_exists]. cbn in *.
      rewrite E, indicator_positive, Forall_forall in Y. auto.
    - intros [N%H A]%andb_prop. apply N. rewrite E. apply indicator_positive, Forall_forall.
      rewrite forallb_forall in A. auto.
  Qed.

  Lemma gap_sound e K l g : true_at e K -> gap K l = Some g ->
    if l then 0 < value (M e) g else 0 <= value (M e) g.
  Proof.
    intros H. unfold gap. destruct (knows K l) eqn:L; [apply H in L | easy].
    assert (E := HM e (number l)). destruct (table (number l)); try easy. intros [= <-].
    destruct l; cbn [truth number meaning] in *; rewrite ?opposite_value; lra.
  Qed.

  Lemma total_sound e K : true_at e K -> forall s p strict, total K s = Some (p, strict) ->
    if strict then 0 < value (M e) p else 0 <= value (M e) p.
  Proof.
    intros H. induction s; cbn [total]; intros q strict E; succeeded;
      repeat match goal with
      | G : gap _ _ = Some _ |- _ => apply (gap_sound e) in G; [|exact H]
      | r : (poly * bool)%type |- _ => destruct r; succeeded
      | I : forall _ _, Some _ = Some _ -> _ |- _ => specialize (I _ _ eq_refl)
      end; autorewrite with poly.
    - now apply Q2R_positive.
    - destruct l, b; nra.
    - destruct b; nra.
    - assert (Z := plus_value (M e) p p0). destruct (plus p p0); [|easy]. succeeded.
      rewrite times_value. cbn in Z. replace (value (M e) p) with 0; lra.
    - destruct b, b0; cbn; lra.
  Qed.

  Lemma steady_sound x ks e u k : steady x ks = true -> In k ks -> M (move e x u) k = M e k.
  Proof. unfold steady. rewrite forallb_forall. eauto using ignores_sound. Qed.

  Lemma steady_value x c e u :
    steady x (symbols c) = true -> value (M (move e x u)) c = value (M e) c.
  Proof. intros. apply value_ext. eauto using steady_sound. Qed.

  Lemma steady_truth x ls e u : steady x (map number ls) = true ->
    List.Forall (truth (M e)) ls -> List.Forall (truth (M (move e x u))) ls.
  Proof.
    rewrite !Forall_forall. intros S H m I. apply (truth_ext (M e)); auto.
    symmetry. eauto using steady_sound, in_map.
  Qed.

  Lemma carries_sound K x kept e u :
    true_at e K -> carries K x kept = true -> List.Forall (truth (M (move e x u))) kept.
  Proof.
    intros H [F S]%andb_prop. apply steady_truth, Forall_forall; trivial.
    rewrite forallb_forall in F. auto.
  Qed.

  Lemma moved e x u : move e x u x = u.
  Proof. unfold move. now rewrite Pos.eqb_refl. Qed.

  Lemma varies_only_sound x f e : varies_only x f = true -> along M e x f.
  Proof. intros H c u I. apply steady_value. now apply (proj1 (forallb_forall _ _) H). Qed.

  Lemma failing_sound x kept open a b f K e :
    failing x kept open a b f = Some K -> (forall e, ~ true_at e K) ->
    (forall u, List.Forall (truth (M (move e x u))) kept) ->
    forall u, below open (value (M e) a) u /\ below open u (value (M e) b) ->
    holds M (move e x u) f.
  Proof.
    unfold failing. intros E R H u U. succeeded. destruct (_ && _) eqn:S in E; [|easy]. succeeded.
    apply andb_prop in S as [A B]. apply NNPP. intros N. apply (R (move e x u)), learn_all_sound.
    repeat constructor; trivial; rewrite ?truth_negate; erewrite literal_sound by eassumption;
      [| | exact N]; destruct open; cbn; now rewrite moved, steady_value.
  Qed.

  Lemma order_holds strict e a b :
    holds M e (order_of strict a b) <-> below strict (eval M e a) (eval M e b).
  Proof. now destruct strict. Qed.

  Lemma area_sound e x a b cs :
    (forall c u, In c cs -> value (M (move e x u)) c = value (M e) c) -> forall n,
    is_RInt (fun u => eval M (move e x u) (series x n cs)) (value (M e) a) (value (M e) b)
            (value (M e) (area a b n cs)).
  Proof.
    induction cs as [|c cs IH]; intros H n; cbn [series area eval].
    - evar_last; [apply @is_RInt_const | apply Rmult_0_r].
    - rewrite plus_value. apply @is_RInt_plus; [|auto with datatypes].
      apply is_RInt_ext with (fun u => value (M e) c * u ^ n).
      { intros. rewrite H by now left. unfold move. now rewrite Pos.eqb_refl. }
      evar_last; [apply @is_RInt_scal, is_RInt_pow|]. rewrite scale_value. autorewrite with poly.
      rewrite INR_IZR_INZ. unfold Q2R, scal; cbn. unfold mult; cbn. lra.
  Qed.

  Lemma refutes_sound :
    (forall p K e, true_at e K -> refutes K p <> true) /\
    (forall ps K e x body defined kept a b sum, true_at e K ->
       (forall u, List.Forall (truth (M (move e x u))) kept) ->
       areas K x body defined kept a ps = Some (b, sum) ->
       has_area (value (M e) a) (value (M e) b) (fun u => value (M (move e x u)) body)
                (fun u => truth (M (move e x u)) defined) (value (M e) sum)).
  Proof.
    apply proofs_ind; cbn [refutes areas].
    - intros k K e H [Y%H N%H]%andb_prop. easy.
    - intros l k p IH K e H [V R]%andb_prop.
      destruct (classic (truth (M e) l)) as [|N%truth_negate].
      + revert R. now apply IH with e, learn_sound.
      + revert V. now apply violated_sound with e, learn_sound.
    - intros l p IHp q IHq K e H [P Q]%andb_prop.
      destruct (classic (truth (M e) l)) as [|N%truth_negate].
      + revert P. now apply IHp with e, learn_sound.
      + revert Q. now apply IHq with e, learn_sound.
    - intros f p IH K e H. destruct (literal_of _) eqn:L; [|easy].
      apply IH with e, learn_sound; trivial. apply (literal_sound _ _ L), valid.
    - intros s K e H. destruct (total K s) as [[[|] [|]]|] eqn:T; try easy.
      apply (total_sound e) in T; trivial. cbn in T. lra.
    - intros x f strict a b kept p IHp q IHq r IH K e H.
      destruct (failing _ _ false _ _ _) as [P|] eqn:C; [|easy].
      destruct (failing _ _ true _ _ _) as [Q|] eqn:D; [|easy].
      destruct (literal_of _) eqn:L; [|easy]. rewrite !andb_true_iff.
      intros ((((S & V%(varies_only_sound _ _ e)) & Rp) & Rq) & R). revert R.
      apply IH with e, learn_sound; trivial. apply (literal_sound _ _ L).
      assert (kept_true := fun u => carries_sound _ _ _ _ u H S).
      cbn [holds]. rewrite !order_holds, !at_value. cbn [eval].
      apply mean_value with (slope (M e) f); intros u U.
      + apply (continuous_along _ _ _ _ _ V), (failing_sound _ _ _ _ _ _ _ _ C); trivial.
        intros e' T. exact (IHp _ _ T Rp).
      + destruct (failing_sound _ _ _ _ _ _ _ e D (fun e' T => IHq _ e' T Rq) kept_true u U)
          as [smooth rises%order_holds].
        rewrite (slope_along _ _ _ _ _ V) in rises. split; trivial.
        apply (differentiable_along _ _ _ _ _ V); trivial.
        apply (failing_sound _ _ _ _ _ _ _ _ C); trivial; [|cbn; lra].
        intros e' T. exact (IHp _ _ T Rp).
    - intros x a body defined kept ps IHps p IH K e H.
      destruct (areas _ _ _ _ _ _ _) as [[b sum]|] eqn:A; [|easy].
      destruct (literal_of _) eqn:L; [|easy]. intros [S R]%andb_prop. revert R.
      apply IH with e, learn_sound; trivial. apply (literal_sound _ _ L).
      apply (IHps K e x body defined kept); eauto using carries_sound.
    - intros. succeeded.
      apply has_area_intro with (fun _ => 0); [lra | apply @is_RInt_point | intros; exfalso; lra].
    - intros b cs p IH ps IHps K e x body defined kept a last sum H kept_true E.
      cbv zeta in E. destruct (literal_of _) eqn:L; [|easy].
      destruct (failing _ _ _ _ _ _) eqn:F; [|easy].
      destruct (areas _ _ _ _ _ _ _) as [[]|] eqn:A in E; [|easy].
      destruct (_ && _) eqn:B in E; [|easy]. succeeded.
      apply andb_prop in B as [[O%H S]%andb_prop R]. rewrite forallb_forall in S.
      rewrite plus_value. apply has_area_join with (value (M e) b); [|eauto].
      eapply has_area_intro; [| apply area_sound; eauto using steady_value |].
      + now apply (literal_sound _ _ L).
      + exact (failing_sound _ _ _ _ _ _ _ e F (fun e' T => IH _ e' T R) kept_true).
    - intros b f g p IHp q IHq ps IHps K e x body defined kept a last sum H kept_true E.
      cbv zeta in E. destruct (literal_of _) eqn:L; [|easy].
      destruct (failing _ _ false _ _ _) eqn:C; [|easy].
      destruct (failing _ _ true _ _ _) eqn:D; [|easy].
      destruct (polynomial _ _ _) as [rise|] eqn:N; [|easy].
      destruct (areas _ _ _ _ _ _ _) as [[]|] eqn:A in E; [|easy].
      destruct (_ && _) eqn:B in E; [|easy]. succeeded. rewrite !andb_true_iff in B.
      destruct B as ((((O%H & F%(varies_only_sound _ _ e)) & G%(varies_only_sound _ _ e)) & P) & Q).
      apply (literal_sound _ _ L) in O.
      assert (closed := failing_sound _ _ _ _ _ _ _ e C (fun e' T => IHp _ e' T P) kept_true).
      assert (open := failing_sound _ _ _ _ _ _ _ e D (fun e' T => IHq _ e' T Q) kept_true).
      rewrite plus_value. apply has_area_join with (value (M e) b); [|eauto].
      rewrite (proj1 (normal_sound _ _ M HM first) _ _ N). cbn [eval]. rewrite !at_value.
      apply has_area_intro with (height (M e) g); trivial.
      + apply fundamental; trivial; intros u U.
        * destruct (closed u U). split; eapply continuous_along; eassumption.
        * destruct (open u U) as (_ & smooth & same & _).
          replace (height (M e) g u) with (slope (M e) f u)
            by now rewrite <- (height_along _ _ _ _ _ G), <- (slope_along _ _ _ _ _ F).
          apply (differentiable_along _ _ _ _ _ F); trivial. apply closed. cbn in *. lra.
      + intros u U. destruct (open u U) as (there & _ & _ & same).
        now rewrite <- (height_along _ _ _ _ _ G).
  Qed.

  Lemma proves_sound known f p e :
    proves known f p = true -> List.Forall (truth (M e)) known -> holds M e f.
  Proof.
    unfold proves. destruct (literal_of f) eqn:L; [|easy]. intros R H.
    apply (literal_sound _ _ L), NNPP. intros N%truth_negate. revert R.
    apply refutes_sound with e, learn_all_sound. auto.
  Qed.

  Lemma finds_sound f p rs : forall known e,
    finds known rs f p = true -> List.Forall (truth (M e)) known -> exists e, holds M e f.
  Proof.
    induction rs as [|[x g a b defined q] rs IH]; [eauto using proves_sound|].
    intros known e E H. cbn [finds] in E.
    destruct (literal_of (Less _ _)) as [[[| |]|]|] eqn:O; try discriminate E.
    destruct (failing _ _ _ _ _ _) eqn:C; [|easy].
    destruct (literal_of (AtMost (Poly a) _)) eqn:A; [|easy].
    destruct (literal_of (AtMost (Var x) _)) eqn:B; [|easy].
    destruct (literal_of (Equal _ _)) eqn:Z; [|easy].
    rewrite !andb_true_iff in E. destruct E as (((S & V%(varies_only_sound _ _ e)) & R) & E).
    assert (less : value (M e) a < value (M e) b).
    { apply (literal_sound _ _ O e). now apply truth_first with table. }
    assert (known_true := fun u => steady_truth _ _ _ u S H).
    assert (closed := failing_sound _ _ _ _ _ _ _ e C
                        (fun e' T => proj1 refutes_sound _ _ e' T R) known_true).
    assert (still : forall u, value (M (move e x u)) a = value (M e) a
                              /\ value (M (move e x u)) b = value (M e) b).
    { unfold failing in C. succeeded. destruct (_ && _) eqn:T in C; [|easy].
      apply andb_prop in T as []. auto using steady_value. }
    assert (ends : height (M e) g (value (M e) a) < 0 < height (M e) g (value (M e) b)).
    { destruct (closed (value (M e) a)) as ((low & high & _) & _); [cbn; lra|].
      destruct (still (value (M e) a)) as [Sa Sb].
      rewrite <- Sa, <- Sb. rewrite <- !(height_moved _ _ _ _ (value (M e) a) V).
      now split. }
    destruct (Ranalysis5.IVT_interv (height (M e) g) (value (M e) a) (value (M e) b))
      as (u & U & zero); try easy.
    { intros u U. apply continuity_pt_filterlim, (continuous_along _ _ _ _ _ V), (closed u U). }
    apply (IH _ (move e x u) E). destruct (still u) as [Sa Sb].
    repeat constructor; trivial; erewrite literal_sound by eassumption.
    - cbn. now rewrite moved, Sa.
    - cbn. now rewrite moved, Sb.
    - now rewrite <- (height_along _ _ _ _ _ V) in zero.
  Qed.

  Lemma normal_forms_sound e pairs : normal_forms pairs = true ->
    fold_right (fun '(l, f) => and (truth (M e) l -> holds M e f)) True pairs.
  Proof.
    induction pairs as [|[l f] pairs IH]; [easy|]. intros [E R]%andb_prop. split; [|now apply IH].
    destruct (literal_of f) eqn:L; [|easy]. apply same_literal_eq in E as ->.
    apply (literal_sound _ _ L).
  Qed.
End Check.
